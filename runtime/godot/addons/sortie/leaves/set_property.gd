extends SortieAction
## Sets a property of a node. Fails if the node is gone.

const Nodes := preload("../internal/nodes.gd")
const DEFAULTS := {"property": null, "to": null, "on": 'Expr("agent")'}

## The property's name, or a part of it, as in `"modulate:a"`.
@export var property := NodePath()
## Its new value. A colour is written as its name, or as `"#ff8000"`.
@export_custom(PROPERTY_HINT_NONE, "") var to: Variant
## The node.
@export var on: Node
## A path from that node to another, which is then used in its place.
@export var path := NodePath()


func _act(_agent: Node) -> bool:
	var node := Nodes.find(self, on, path)
	if node == null:
		return false
	var old: Variant = node.get_indexed(property)
	if typeof(old) == TYPE_NIL and str(property) not in node:
		var meant := str(property).replace(".", ":")
		var help := "" if node.get_indexed(meant) == null else "; did you mean `%s`?" % meant
		fault("%s has no property `%s`%s" % [node.name, property, help])
		return false
	var value: Variant = to
	if old is Color and to is StringName:
		value = Color(to as String)
	elif typeof(old) not in [TYPE_NIL, TYPE_OBJECT] and _Variables.kind_of(old) != _Variables.kind_of(to):
		fault("`%s` is a %s, and cannot be %s" % [property, type_string(typeof(old)), to])
		return false
	node.set_indexed(property, value)
	return true
