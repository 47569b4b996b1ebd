extends SortieTask
## Keeps whatever the agent's deed returns.

var _held


func _start(agent):
	agent.note("start")
	_held = agent.deed.call()


func _tick(_agent, _delta):
	return RUNNING
