extends Node
## Plays the exported demo: a guard patrols, hears, chases and gives up, and a save is loaded.

var _failures := 0


func _ready() -> void:
	process_mode = PROCESS_MODE_ALWAYS
	await get_tree().process_frame
	var level := get_tree().current_scene
	var ann: Guard = level.get_node(^"Guards/Ann")
	var thief: Thief = level.get_node(^"Thief")
	var hiding_place := thief.position
	await _expect("she patrols", func() -> bool: return ann.position.x > 400)
	ann.hear(Vector2(240, 100), INF)
	await _expect("she hears", func() -> bool: return ann.mood == &"curious" and ann.position.x < 380)
	level.call(&"save_game")
	thief.position = Vector2(240, 100)
	await _expect("she chases", func() -> bool: return ann.mood == &"alarmed")
	thief.position = hiding_place
	await _expect("she gives up", func() -> bool: return ann.mood == &"calm")
	level.call(&"load_game")
	await _expect("she goes on", func() -> bool: return ann.mood == &"curious" and ann.position.x < 250)
	thief.position = ann.position + Vector2(20, 0)
	await _expect("she catches", func() -> bool: return get_tree().paused)
	var links := DirAccess.open(OS.get_environment("SORTIE_STATE_DIR") + "/links")
	var has_link := links != null and not links.get_files().is_empty()
	await _expect("only a debug build has a link", func() -> bool: return has_link == OS.is_debug_build())
	print("7 tests of the exported demo, of which %d failed" % _failures)
	get_tree().quit(mini(_failures, 1))


func _expect(what: String, holds: Callable) -> void:
	for frame: int in 600:
		if holds.call():
			return
		# The navigation server needs real time, on another thread.
		OS.delay_msec(1)
		await get_tree().process_frame
	print("FAILED: ", what)
	_failures += 1
