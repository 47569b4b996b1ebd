@tool
class_name SortieTreeLoader
extends ResourceFormatLoader
## Makes resources of the files in the tree folder, so that Godot's dock lists them.
##
## Godot finds this class by itself. The engine reads the files' text on its own.

const _Session := preload("../internal/session.gd")


func _get_recognized_extensions() -> PackedStringArray:
	return ["ron"]


func _handles_type(type: StringName) -> bool:
	return type == &"Resource"


func _get_resource_type(path: String) -> String:
	return "Resource" if _is_tree(path) else ""


func _get_resource_script_class(path: String) -> String:
	return "SortieTreeFile" if _is_tree(path) else ""


func _load(path: String, _original_path: String, _use_sub_threads: bool, _cache_mode: int) -> Variant:
	if not _is_tree(path):
		return ERR_FILE_UNRECOGNIZED
	return SortieTreeFile.new()


func _is_tree(path: String) -> bool:
	return path.get_extension().to_lower() == "ron" and path.begins_with(_Session.tree_folder() + "/")
