@tool
extends EditorExportPlugin
## Packs every tree, whichever resources the preset chooses.
##
## Trees call one another by name, so Godot knows of no dependency. And in a fresh checkout, its
## first scan comes before it has found [SortieTreeLoader].

const Session := preload("../internal/session.gd")

var _packed: PackedStringArray = []


func _get_name() -> String:
	return "Sortie"


func _export_begin(_features: PackedStringArray, _is_debug: bool, _path: String, _flags: int) -> void:
	_packed = Session.tree_paths(Session.tree_folder())
	for path: String in _packed:
		add_file(path, FileAccess.get_file_as_bytes(path), false)


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	if path in _packed:
		skip()
