extends Object
## Finds the node that a stock leaf works on.


## Returns the node at [param path] from [param on]. If [param on] has been freed, that is null.
## A path that leads nowhere is also a fault of the [param leaf].
static func find(leaf: SortieLeaf, on: Node, path: NodePath) -> Node:
	if on == null or path.is_empty():
		return on
	var node := on.get_node_or_null(path)
	if node == null:
		leaf.fault("%s has no node at %s" % [on.name, path])
	return node
