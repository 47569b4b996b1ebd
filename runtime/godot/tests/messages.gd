@tool
extends Logger
## Keeps each error and warning, as `FILE:LINE: TEXT`.

var all = []


func _log_error(_function, file, line, code, rationale, _notify, _type, _backtraces):
	all.append("%s:%d: %s %s" % [file, line, code, rationale])
