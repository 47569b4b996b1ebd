extends SortieAction


func _act(agent: Node2D) -> bool:
	agent.deed.call()
	return true
