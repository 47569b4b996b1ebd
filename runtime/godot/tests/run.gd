extends SceneTree
## Runs the tests in cases/. Name a part of a test's name after `--` to run only that.


func _initialize():
	await process_frame
	var paths = Array(ResourceLoader.list_directory("res://cases")).map("res://cases".path_join)
	quit(mini(await load("res://case.gd").run_all(paths, root), 1))
