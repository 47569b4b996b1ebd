extends SortieTask


func _ready():
	pass


func _enter():
	pass


func _tick(_agent, _delta):
	return _exit()


func _exit():
	return SUCCESS
