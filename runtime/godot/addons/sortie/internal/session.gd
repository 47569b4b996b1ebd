@tool
extends Object
## Starts the engine when it is first needed, and drives it in each physics frame.

const Map := preload("map.gd")

const FOLDER_SETTING := "sortie/folder"
const DEFAULT_FOLDER := "res://ai"

## The events that scripts declare.
static var events: PackedStringArray = []

static var _has_started := false
## Whether the scene is paused because Sortie's editor has asked for that.
static var _has_paused := false
static var _logger: RefCounted


static func scene_tree() -> SceneTree:
	return Engine.get_main_loop() as SceneTree


## Returns the folder of the project's leaves and facts.
static func folder() -> String:
	return str(ProjectSettings.get_setting(FOLDER_SETTING, DEFAULT_FOLDER)).trim_suffix("/")


static func tree_folder() -> String:
	return folder().path_join("trees")


## Returns the name by which Sortie's editor finds the game.
static func game_name() -> String:
	var title := str(ProjectSettings.get_setting("application/config/name"))
	return title if title else "godot"


## Returns whether the engine can be called. It starts the engine if need be.
static func is_ready() -> bool:
	if OS.get_thread_caller_id() != OS.get_main_thread_id():
		push_error("Sortie works only on the main thread; use `call_deferred`")
		return false
	if not _has_started and not Engine.is_editor_hint():
		_start_game()
	return true


## Reads the scripts and the trees, in place of any that were read before.
static func start_engine() -> void:
	# An exported game has its settings in another file.
	var is_project := OS.has_feature("editor") and FileAccess.file_exists("res://project.godot")
	var has_trees := DirAccess.dir_exists_absolute(tree_folder())
	var on_disk := ProjectSettings.globalize_path(tree_folder()) if is_project and has_trees else ""
	events = SortieEngine.start(folder(), tree_folder(), on_disk, randi())
	if on_disk:
		SortieEngine.watch(on_disk)
	elif has_trees:
		load_trees(tree_folder())


static func load_trees(from: String) -> void:
	if not DirAccess.dir_exists_absolute(from):
		push_error("There is no folder %s to load trees from" % from)
		return
	var files := {}
	for path: String in tree_paths(from):
		var tree := path.trim_prefix(from).trim_prefix("/").get_basename()
		files[tree] = FileAccess.get_file_as_bytes(path)
	SortieEngine.load_trees(files)


## Returns the RON files in and below a folder. As Sortie's tools do, it skips editors' backups.
static func tree_paths(from: String) -> PackedStringArray:
	var paths: PackedStringArray = []
	if DirAccess.dir_exists_absolute(from):
		for file: String in DirAccess.get_files_at(from):
			if file.get_extension().to_lower() == "ron" and file[0] not in ".#~":
				paths.append(from.path_join(file))
		for inner: String in DirAccess.get_directories_at(from):
			if inner[0] not in ".#~":
				paths.append_array(tree_paths(from.path_join(inner)))
	return paths


static func _start_game() -> void:
	_has_started = true
	# Godot 4.4 has no loggers, and so cannot compile this script.
	if ClassDB.class_exists(&"Logger"):
		var script: GDScript = load("res://addons/sortie/internal/error_logger.gd")
		_logger = script.new()
		OS.call(&"add_logger", _logger)
	start_engine()
	if OS.is_debug_build():
		SortieEngine.listen(game_name())
	scene_tree().physics_frame.connect(_on_physics_frame)
	scene_tree().root.tree_exiting.connect(_on_quit)


static func _on_physics_frame() -> void:
	var scene := scene_tree()
	var should_pause := SortieEngine.update()
	if should_pause and not scene.paused or _has_paused and not should_pause:
		_has_paused = should_pause
		scene.paused = should_pause
	SortieEngine.tick_active(scene.root.get_physics_process_delta_time())
	if SortieEngine.wants_drawing():
		Map.draw(scene)


static func _on_quit() -> void:
	SortieEngine.stop()
	if _logger:
		OS.call(&"remove_logger", _logger)
		_logger = null
