@tool
extends EditorPlugin
## Keeps the manifest up to date, prints the mistakes in trees, and opens Sortie's editor.

const Session := preload("../internal/session.gd")
const TreeExport := preload("tree_export.gd")

const COMMAND_SETTING := "sortie/command"
const MENU_ITEM := "Open Sortie's Editor"
## How often the files are looked at, in seconds.
const PERIOD := 0.5

## The hash of each script, when the engine last read them.
var _hashes: Dictionary[String, String] = {}
var _may_be_stale := true
var _revision := -1
var _had_errors := false
var _editor_process := -1
var _export := TreeExport.new()


func _enable_plugin() -> void:
	DirAccess.make_dir_recursive_absolute(Session.tree_folder())
	EditorInterface.get_resource_filesystem().scan()


func _enter_tree() -> void:
	_add_settings()
	add_export_plugin(_export)
	add_tool_menu_item(MENU_ITEM, _open.bind(Session.tree_folder()))
	resource_saved.connect(_on_files_changed.unbind(1))
	EditorInterface.get_resource_filesystem().filesystem_changed.connect(_on_files_changed)
	var timer := Timer.new()
	timer.timeout.connect(_update)
	add_child(timer)
	timer.start(PERIOD)


func _exit_tree() -> void:
	remove_export_plugin(_export)
	remove_tool_menu_item(MENU_ITEM)
	SortieEngine.stop()


func _handles(object: Object) -> bool:
	return object is SortieTreeFile


func _edit(object: Object) -> void:
	if object:
		_open((object as SortieTreeFile).resource_path)


func _add_settings() -> void:
	if not ProjectSettings.has_setting(Session.FOLDER_SETTING):
		ProjectSettings.set_setting(Session.FOLDER_SETTING, Session.DEFAULT_FOLDER)
	ProjectSettings.set_initial_value(Session.FOLDER_SETTING, Session.DEFAULT_FOLDER)
	ProjectSettings.set_as_basic(Session.FOLDER_SETTING, true)
	ProjectSettings.add_property_info(
		{name = Session.FOLDER_SETTING, type = TYPE_STRING, hint = PROPERTY_HINT_DIR}
	)
	var settings := EditorInterface.get_editor_settings()
	if not settings.has_setting(COMMAND_SETTING):
		settings.set_setting(COMMAND_SETTING, "")
	settings.set_initial_value(COMMAND_SETTING, "", false)
	settings.add_property_info({name = COMMAND_SETTING, type = TYPE_STRING, hint = PROPERTY_HINT_GLOBAL_FILE})


func _on_files_changed() -> void:
	_may_be_stale = true


func _update() -> void:
	if _may_be_stale and not EditorInterface.get_resource_filesystem().is_scanning():
		_may_be_stale = false
		_read_scripts()
	SortieEngine.update()
	if _had_errors and not SortieEngine.has_errors():
		print("Sortie: the trees have no errors now")
	_had_errors = SortieEngine.has_errors()
	if _revision != SortieEngine.revision():
		_revision = SortieEngine.revision()
		var scene := EditorInterface.get_edited_scene_root()
		if scene:
			scene.propagate_call(&"refresh_inspector")
		_list_new_trees()


## Godot's first scan of a project misses the trees, and it sees new ones only when it gets the focus.
func _list_new_trees() -> void:
	var files := EditorInterface.get_resource_filesystem()
	var types := Array(Session.tree_paths(Session.tree_folder())).map(files.get_file_type)
	if "" in types and not files.is_scanning():
		files.scan()


## Starts the engine anew if a script has changed, or the tree folder has come or gone.
func _read_scripts() -> void:
	var hashes: Dictionary[String, String] = {
		Session.tree_folder(): str(DirAccess.dir_exists_absolute(Session.tree_folder()))
	}
	_hash_scripts(Session.folder(), hashes)
	if hashes == _hashes:
		return
	SortieEngine.stop()
	for path: String in hashes:
		# Godot would give its old copy of a script that another program has changed.
		if path.ends_with(".gd") and _hashes.get(path, hashes[path]) != hashes[path]:
			ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
	_hashes = hashes
	_revision = -1
	Session.start_engine()


func _hash_scripts(folder: String, hashes: Dictionary[String, String]) -> void:
	for entry: String in ResourceLoader.list_directory(folder):
		var path := folder.path_join(entry)
		if entry.ends_with("/"):
			_hash_scripts(path, hashes)
		elif entry.ends_with(".gd") and FileAccess.file_exists(path):
			hashes[path] = FileAccess.get_md5(path)


## Opens Sortie's editor on a file or a folder. That attaches to the game whenever the game runs.
func _open(path: String) -> void:
	var toaster := EditorInterface.get_editor_toaster()
	if _editor_process > 0 and OS.is_process_running(_editor_process):
		toaster.push_toast("Sortie's editor is open already. Choose the tree there.")
		return
	var command := _find_command()
	if command.is_empty():
		push_error(
			(
				"The `sortie` command was not found. Install it with `cargo install --path editor/cli`,"
				+ " or choose it in Editor Settings > Sortie > Command."
			)
		)
		return
	DirAccess.make_dir_recursive_absolute(Session.tree_folder())
	var arguments := ["edit", ProjectSettings.globalize_path(path), "--attach", Session.game_name()]
	_editor_process = OS.create_process(command, arguments)


func _find_command() -> String:
	var chosen := str(EditorInterface.get_editor_settings().get_setting(COMMAND_SETTING))
	if chosen:
		return chosen if FileAccess.file_exists(chosen) else ""
	var is_windows := OS.has_feature("windows")
	var folders := OS.get_environment("PATH").split(";" if is_windows else ":", false)
	# A program that was started from the desktop may lack the path of Cargo's commands.
	folders.append(OS.get_environment("USERPROFILE" if is_windows else "HOME") + "/.cargo/bin")
	for folder: String in folders:
		var command := folder.path_join("sortie.exe" if is_windows else "sortie")
		if FileAccess.file_exists(command):
			return command
	return ""
