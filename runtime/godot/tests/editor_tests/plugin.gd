@tool
extends EditorPlugin
## Runs cases.gd in Godot's editor, and quits.


func _process(_delta):
	# The first scan reloads the scripts, which would end a function that awaits.
	if SortieEngine.trees() and not EditorInterface.get_resource_filesystem().is_scanning():
		set_process(false)
		var failed = await load("res://case.gd").run_all(["res://editor_tests/cases.gd"], self)
		get_tree().quit(mini(failed, 1))
