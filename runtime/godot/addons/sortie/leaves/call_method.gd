extends SortieAction
## Calls a method of a node. Fails if the method returns false, or if the node is gone.

const Arguments := preload("../internal/arguments.gd")
const Nodes := preload("../internal/nodes.gd")
const DEFAULTS := {"method": null, "on": 'Expr("agent")'}

## The method's name.
@export var method := ""
## Its argument, if it takes one.
@export_custom(PROPERTY_HINT_NONE, "") var argument: Variant
## The node.
@export var on: Node
## A path from that node to another, which is then used in its place.
@export var path := NodePath()


func _act(_agent: Node) -> bool:
	var node := Nodes.find(self, on, path)
	if node == null:
		return false
	if not node.has_method(method):
		fault("%s has no method `%s`" % [node.name, method])
		return false
	# `NoEntity` and no argument are both null, and the engine notes which of them it has given.
	var given := [argument] if argument != null or get_meta(&"argument", false) else []
	var misfit := Arguments.misfit(node, method, given)
	if misfit:
		fault("`%s` of %s %s" % [method, node.name, misfit])
		return false
	var result: Variant = node.callv(method, given)
	return result is not bool or result
