extends SortieTask
## Waits until a node emits a signal. Fails if the node is gone.

const Nodes := preload("../internal/nodes.gd")
const Signals := preload("../internal/signals.gd")
const DEFAULTS := {"named": null, "on": 'Expr("agent")'}

## The signal's name.
@export var named := ""
## The node.
@export var on: Node
## A path from that node to another, which is then used in its place.
@export var path := NodePath()

var _has_heard := false
var _source := Signal()
var _receiver := Callable()


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		_disconnect()


func _tick(_agent: Node, _delta: float) -> Status:
	if _has_heard:
		return SUCCESS
	var node := Nodes.find(self, on, path)
	if node == null:
		return FAILURE
	if not node.has_signal(named):
		fault("%s has no signal `%s`" % [node.name, named])
		return FAILURE
	if _source != Signal(node, named):
		_disconnect()
		_source = Signal(node, named)
		_receiver = Signals.adapter(_on_signal)
		_source.connect(_receiver)
	return RUNNING


## A save lacks the connection, which the next tick makes again.
func _resume(_agent: Node) -> void:
	pass


func _on_signal(_value: Variant) -> void:
	_has_heard = true


func _disconnect() -> void:
	if is_instance_valid(_source.get_object()):
		_source.disconnect(_receiver)
