extends Logger
## Tells the engine of an error in a script, so that the leaf or the fact that is running fails.


func _log_error(
	_function: String,
	file: String,
	line: int,
	_code: String,
	_rationale: String,
	_editor_notify: bool,
	error_type: int,
	_script_backtraces: Array[ScriptBacktrace]
) -> void:
	if error_type == ERROR_TYPE_SCRIPT and OS.get_thread_caller_id() == OS.get_main_thread_id():
		SortieEngine.spoil("has met a script error, at %s:%d" % [file, line])
