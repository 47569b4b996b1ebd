extends SortieTask


func _tick(_agent):
	return RUNNING
