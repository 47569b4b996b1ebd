extends SortieTask
## Has state of each sort.

@export var friend: Node

var _ticks := 0
var _friend: Node
var _friends: Array[Node] = []
var _nested := {}
var _script: Script


func _start(agent):
	agent.note("start")
	_friend = friend
	_friends = [friend, agent]
	_nested = {friend: [Vector2(1, 2), INF, &"é"]}
	_script = get_script()


func _tick(agent, _delta):
	_ticks += 1
	var title = func(node): return node.name if node else null
	agent.note(
		[_ticks, title.call(friend), title.call(_friend), _friends.map(title)] + _nested.get(_friend, [])
	)
	return RUNNING if _script == get_script() else FAILURE
