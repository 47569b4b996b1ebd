extends SceneTree
## Compiles every script of the project. .ci/godot makes errors of Godot's warnings first.


func _initialize() -> void:
	print("%d scripts compiled" % _compile("res://"))
	quit()


func _compile(folder: String) -> int:
	var count := 0
	for entry: String in ResourceLoader.list_directory(folder):
		if entry.ends_with("/"):
			count += _compile(folder + entry)
		elif entry.ends_with(".gd") and load(folder + entry):
			count += 1
	return count
