extends SortieTask


func _tick(agent, _delta):
	await agent.get_tree().process_frame
	return SUCCESS
