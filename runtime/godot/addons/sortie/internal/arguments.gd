extends Object
## Checks a call beforehand, as Godot would blame the script that makes it.

const Variables := preload("variables.gd")

## The kinds of call that have been found to fit. Listing a node's methods is slow.
static var _fitting: Dictionary[Array, bool] = {}


## Returns why the method cannot take [param given], which has at most one item, or else nothing.
static func misfit(node: Node, method: String, given: Array) -> String:
	var key := [_type_of(node), method, given.map(_type_of)]
	if key in _fitting:
		return ""
	var why := ""
	for found: Dictionary in node.get_method_list():
		if found.name == method:
			why = _misfit_of(found, given)
			break
	if why.is_empty():
		_fitting[key] = true
	return why


static func _misfit_of(method: Dictionary, given: Array) -> String:
	var takes: Array = method.args
	var needs := takes.size() - (method.default_args as Array).size()
	if needs > 1:
		return "needs %d arguments, and a tree can give only one" % needs
	if takes.is_empty():
		return "takes no argument" if given and not method.flags & METHOD_FLAG_VARARG else ""
	var first: Dictionary = takes[0]
	var type: String = first["class_name"] if first["class_name"] else type_string(first.type)
	var wanted: String = first.name if first.type == TYPE_NIL else "%s: %s" % [first.name, type]
	if given.is_empty():
		return "takes `%s`, so the node needs an `argument`" % wanted if needs > 0 else ""
	return "" if _fits(given[0], first) else "takes `%s`, and was given %s" % [wanted, given[0]]


static func _fits(value: Variant, argument: Dictionary) -> bool:
	var type: Variant.Type = argument.type
	if type == TYPE_OBJECT:
		return value == null or value is Node and _is_a(value, argument["class_name"])
	if type in [TYPE_BOOL, TYPE_INT, TYPE_FLOAT]:
		return value is bool or value is float
	return type == TYPE_NIL or Variables.kind_of(type_convert(null, type)) == Variables.kind_of(value)


static func _is_a(node: Node, type: String) -> bool:
	var script: Script = node.get_script()
	while script and script.get_global_name() != type:
		script = script.get_base_script()
	return script != null or type.is_empty() or node.is_class(type)


static func _type_of(value: Variant) -> Variant:
	if value is not Node:
		return typeof(value)
	var node: Node = value
	var script: Script = node.get_script()
	return [node.get_class(), script.get_instance_id() if script else 0]
