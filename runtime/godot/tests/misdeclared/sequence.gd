extends SortieAction


func _act(_agent):
	return true
