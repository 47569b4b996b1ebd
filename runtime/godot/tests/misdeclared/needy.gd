extends SortieAction


func _init(_size):
	pass


func _act(_agent):
	return true
