extends "res://case.gd"

const REMEMBER = """Tree(vars: {"friend": NoEntity},
	root: Parallel([Remember(friend: Var("friend")), Count(to: 9)]))"""
const NESTED = [Vector2(1, 2), INF, &"é"]


## Replaces every node with a new one, as loading a game does, and returns Ada's brain.
func new_scene(has_friend = true):
	for child in get_children():
		child.free()
	if has_friend:
		add_node(Node.new(), "Friend")
	return brain_on("main")


func save_after_two_ticks():
	load_tree(REMEMBER)
	var brain = new_scene()
	brain.group = "reds"
	brain.set_var("friend", $Friend)
	ticks(brain, 2)
	return Sortie.save()


func check_patch(save):
	load_tree(
		"""Tree(vars: {"new": 4, "friend": NoEntity},
		root: Sequence([Parallel([Count(to: "new"), Remember(friend: Var("friend"))])]))"""
	)
	var brain = new_scene()
	same(Sortie.restore(save), true)
	same([brain.group, brain.get_var("friend") == $Friend], [&"reds", true])
	ticks(brain, 3)
	var notes = [3, 4, 5].map(func(tick): return [tick, &"Friend", &"Friend", [&"Friend", &"Ada"]] + NESTED)
	same(brain.get_parent().diary, [3, notes[0], 4, notes[1], notes[2]])


func test_save_goes_on_in_new_nodes_after_a_patch():
	check_patch(save_after_two_ticks())


## Never write this file anew: it holds the promise that players' saves keep opening.
func test_stored_save_goes_on_in_another_process():
	check_patch(FileAccess.get_file_as_bytes("res://stored/save_1.json"))


func test_restored_state_is_saved_again_before_its_first_tick():
	var save = save_after_two_ticks()
	new_scene()
	Sortie.restore(save)
	check_patch(Sortie.save())


func test_missing_node_is_null_and_is_named():
	var save = save_after_two_ticks()
	var brain = new_scene(false)
	Sortie.restore(save)
	was_told("nodes, which are now null: /root/Case/Friend")
	ticks(brain)
	same(brain.get_parent().diary, [[3, null, null, [null, &"Ada"]] + NESTED, 3])


func test_brains_that_only_the_save_or_only_the_scene_has():
	save_after_two_ticks()
	brain_on("main", null, "Cy")
	var save = Sortie.save()
	$Ada.free()
	load_tree('Tree(vars: {"n": 9}, root: Count(to: "n"))', "other")
	var newcomer = brain_on("other", null, "Bo")
	newcomer.set_var("n", 3)
	ticks(newcomer, 2)
	Sortie.restore(save)
	was_told("left out: /root/Case/Ada/Brain")
	was_told("now null: /root/Case/Ada")
	ticks(newcomer)
	same(newcomer.get_parent().diary, ["start count", 1, 2, "start count", 1])
	same(newcomer.get_var("n"), 3.0)


func test_restore_that_finds_nobody_fails_and_changes_nothing():
	var save = save_after_two_ticks()
	$Ada.queue_free()
	var successor = brain_on("main")
	ticks(successor)
	same(Sortie.restore(save), false)
	was_told("none of the saved brains, such as /root/Case/Ada/Brain")
	await frames(1)
	same(Sortie.restore(save), false)
	was_told("scene_changed")
	ticks(successor)
	same(successor.get_parent().diary.back(), 2)


func test_brains_and_nodes_on_their_way_out_are_not_restored():
	save_after_two_ticks()
	brain_on("main", null, "Bo")
	var save = Sortie.save()
	$Bo.queue_free()
	$Friend.queue_free()
	same([Sortie.restore(save), $Ada/Brain.get_var("friend")], [true, null])
	was_told("left out: /root/Case/Bo/Brain")
	was_told("/root/Case/Friend")
	await frames(1)
	ticks($Ada/Brain)
	same($Ada.diary.back(), 3)


func test_restore_after_a_change_of_scene():
	load_tree('Tree(vars: {"n": 0}, root: If("n > 0"))')
	var scene = PackedScene.new()
	var brain = brain_on("main", Node.new(), "Level")
	brain.owner = $Level
	scene.pack($Level)
	$Level.free()
	get_tree().change_scene_to_packed(scene)
	await get_tree().scene_changed
	get_node("/root/Level/Brain").set_var("n", 7)
	var save = Sortie.save()
	get_tree().change_scene_to_packed(scene)
	same(Sortie.restore(save), false)
	was_told("none of the saved brains")
	await get_tree().scene_changed
	same([Sortie.restore(save), get_node("/root/Level/Brain").get_var("n")], [true, 7.0])
	get_tree().unload_current_scene()


func test_task_starts_afresh_if_its_state_cannot_be_saved():
	var cycle = []
	cycle.append_array([cycle, cycle])
	for held in [RefCounted.new(), print, cycle]:
		load_tree("Tree(root: Hold)")
		var brain = new_scene()
		brain.get_parent().deed = func(): return held
		ticks(brain)
		Sortie.restore(Sortie.save())
		was_told("a save cannot hold `_held`")
		same([ticks(brain), brain.get_parent().diary], ["R", ["start", "start"]])
	cycle.clear()


func test_task_starts_afresh_if_a_patch_has_retyped_its_state():
	var script = load("res://ai/hold.gd")
	var brain = brain_with("Hold")
	brain.get_parent().deed = func(): return Vector2.ONE
	ticks(brain)
	var save = Sortie.save()
	brain = new_scene()
	brain.get_parent().deed = func(): return 1
	script.source_code = script.source_code.replace("var _held", "var _held: int")
	script.reload()
	Sortie.restore(save)
	same([ticks(brain), brain.get_parent().diary], ["R", ["start"]])
	was_told("`Hold` starts afresh")
	brain.free()
	script.source_code = script.source_code.replace(": int", "")
	script.reload()


func test_damaged_save_changes_nothing():
	var text = save_after_two_ticks().get_string_from_utf8()
	var damages = {
		"": "not from `Sortie.save`",
		text.left(200): "damaged",
		text.left(-30) + "AAAA" + text.right(26): "damaged",
		text.replace('"sortie_save":1', '"sortie_save":2'): "version 2",
	}
	for damaged in damages:
		same(Sortie.restore(damaged.to_utf8_buffer()), false)
		was_told(damages[damaged])
	ticks($Ada/Brain)
	same($Ada.diary.back(), 3)
