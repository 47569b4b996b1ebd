extends Node2D
## An agent that keeps a diary of what its leaves do.

signal hurt(by: Node, amount: float)

var diary = []
var health = 100.0
## What the leaves `Do` and `Doing`, and the fact `asked`, call.
var deed = func(): pass


func note(what = "nothing"):
	diary.append(what)


func is_nobody(node):
	return node == null


func serve(table: Sprite2D):
	diary.append(table)


func swap(_one, _other):
	pass


func heal():
	deed = func(): return 1
