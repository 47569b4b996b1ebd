@icon("icons/brain.svg")
class_name SortieFacts
extends Node
## A script whose methods are facts that trees can read, and whose signals are events.
##
## Put it in [code]res://ai[/code]. A fact takes the agent and up to four more arguments, declares
## its types, and changes nothing. A method whose name starts with [code]_[/code] is no fact.
## [codeblock]
## extends SortieFacts
##
## @warning_ignore("unused_signal")
## signal noise(at: Vector2)
##
## func health(agent: Guard) -> float:
##     return agent.health
## [/codeblock]
## The signals here only declare the events. If an agent has a signal of an event's name, emitting
## that sends the event. So does [method SortieBrain.send].
