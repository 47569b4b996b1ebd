extends SortieCondition

var calls = 0


func _check(_agent):
	return true
