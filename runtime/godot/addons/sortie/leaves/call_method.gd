extends SortieAction
## Calls a method of a node. Fails if the method returns false, or if the node is gone.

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
	var has_argument := argument != null or _needs_argument(node)
	var result: Variant = node.call(method, argument) if has_argument else node.call(method)
	return result is not bool or result


## Tells `NoEntity` from no argument, which are both null here.
func _needs_argument(node: Node) -> bool:
	if node.get_method_argument_count(method) > 0:
		for found: Dictionary in node.get_method_list():
			if found.name == method:
				return (found.args as Array).size() > (found.default_args as Array).size()
	return false
