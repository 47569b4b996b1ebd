extends RefCounted
## Writes a task's variables for a save, and reads them back. This is a stored format.
##
## [method @GlobalScope.var_to_bytes] cannot write a node, and its form that writes objects would
## let a save run code. So each array, dictionary and object becomes an array that starts with a
## [enum Tag], and nodes go into a list of their own, whose paths the engine saves.

enum Tag { ARRAY, DICTIONARY, NODE, RESOURCE }

## How deep arrays and dictionaries may nest. One that holds itself ends here.
const MOST_DEPTH := 32

var nodes: Array = []
## Whether the last value has been written or read whole.
var _is_whole := true


## Returns the bytes of the task's variables. Those that cannot be saved go into [param left_out].
func pack(task: Object, left_out: Array[String]) -> PackedByteArray:
	var saved := {}
	for property: Dictionary in _variables_of(task):
		var variable: String = property.name
		_is_whole = true
		var value: Variant = _write(task.get(variable), 0)
		if _is_whole:
			saved[variable] = value
		else:
			left_out.append(variable)
	return var_to_bytes(saved)


## Sets the variables that both the task and the save have. Returns false if one has another type.
func unpack(task: Object, bytes: PackedByteArray) -> bool:
	var saved: Dictionary = bytes_to_var(bytes)
	for property: Dictionary in _variables_of(task):
		var variable: String = property.name
		if variable in saved:
			var value: Variant = _read(saved[variable])
			if not (_is_whole and assign(task, variable, value)):
				return false
	return true


## Sets a variable, and returns whether the value fits its type. [method Object.set] alone is
## silent about that, and refuses an untyped array for a typed one.
static func assign(object: Object, variable: StringName, value: Variant) -> bool:
	var old: Variant = object.get(variable)
	if typeof(old) == typeof(value) and typeof(old) in [TYPE_ARRAY, TYPE_DICTIONARY]:
		var typed: Variant = old.duplicate()
		typed.clear()
		typed.assign(value)
		object.set(variable, typed)
		return typed.size() == value.size()
	object.set(variable, value)
	var now: Variant = object.get(variable)
	if typeof(value) in [TYPE_NIL, TYPE_OBJECT]:
		return is_same(now, value) or typeof(now) == TYPE_OBJECT and now == value
	return kind_of(now) == kind_of(value)


## Returns the same number for two values that Godot converts to one another by itself.
static func kind_of(value: Variant) -> Variant.Type:
	var type := typeof(value) as Variant.Type
	match type:
		TYPE_INT:
			return TYPE_FLOAT
		TYPE_STRING_NAME, TYPE_NODE_PATH:
			return TYPE_STRING
		TYPE_VECTOR2I:
			return TYPE_VECTOR2
		TYPE_VECTOR3I:
			return TYPE_VECTOR3
	return TYPE_ARRAY if type >= TYPE_PACKED_BYTE_ARRAY else type


static func _variables_of(task: Object) -> Array[Dictionary]:
	return task.get_property_list().filter(
		func(property: Dictionary) -> bool: return property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE
	)


func _write(value: Variant, depth: int) -> Variant:
	_is_whole = _is_whole and depth <= MOST_DEPTH
	if not _is_whole:
		return null
	match typeof(value):
		TYPE_ARRAY:
			var items: Array = value
			return [Tag.ARRAY, _write_each(items, depth), items.get_typed_builtin()]
		TYPE_DICTIONARY:
			var entries: Dictionary = value
			var keys := _write_each(entries.keys(), depth)
			return [Tag.DICTIONARY, keys, _write_each(entries.values(), depth)]
		TYPE_OBJECT:
			if not is_instance_valid(value):
				return null
			return _write_object(value)
		TYPE_CALLABLE, TYPE_SIGNAL, TYPE_RID:
			_is_whole = false
	return value


func _write_each(items: Array, depth: int) -> Array:
	var written := []
	for index: int in items.size():
		written.append(_write(items[index], depth + 1))
	return written


func _write_object(object: Object) -> Array:
	if object is Node:
		nodes.append(object)
		return [Tag.NODE, nodes.size() - 1]
	var path := (object as Resource).resource_path if object is Resource else ""
	_is_whole = _is_own_file(path)
	return [Tag.RESOURCE, path]


func _read(value: Variant) -> Variant:
	if value is not Array:
		return value
	var tagged: Array = value
	match tagged:
		[Tag.ARRAY, var written, var type]:
			var items := (written as Array).map(_read)
			return items if type in [TYPE_NIL, TYPE_OBJECT] else Array(items, type, &"", null)
		[Tag.DICTIONARY, var keys, var values]:
			var entries := {}
			for index: int in (keys as Array).size():
				entries[_read(keys[index])] = _read(values[index])
			return entries
		[Tag.NODE, var index]:
			return nodes[index]
		[Tag.RESOURCE, var path] when _is_own_file(path) and ResourceLoader.exists(path):
			return load(path)
	_is_whole = false
	return null


## A resource can hold a script, so a save may name none but the game's own.
static func _is_own_file(path: String) -> bool:
	return path.begins_with("res://") and ".." not in path and "::" not in path
