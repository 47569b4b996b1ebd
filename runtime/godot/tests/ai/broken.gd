extends SortieTask
## Meets a script error in the method that it is told to.

@export var within := &"tick"


func _start(agent):
	if within == &"start":
		agent.no_such_method()


func _tick(agent, _delta) -> Status:
	if within == &"tick":
		agent.no_such_method()
	return RUNNING


func _halt(agent):
	agent.note("halt")
	if within == &"halt":
		agent.no_such_method()
