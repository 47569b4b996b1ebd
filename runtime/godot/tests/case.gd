@tool
extends Node
## The base of a file of tests. A test fails by a wrong value, or by a message that it has not expected.

const Session = preload("res://addons/sortie/internal/session.gd")
const Messages = preload("messages.gd")

var messages = Messages.new()
var failures = []


## Runs each test of the scripts, each on a node of its own, and returns how many have failed.
static func run_all(paths, parent):
	var counts = {true: 0, false: 0}
	var only = OS.get_cmdline_user_args()
	for path in paths:
		for method in load(path).get_script_method_list():
			if method.name.begins_with("test_") and (not only or only[0] in method.name):
				counts[await load(path).new().run(method.name, parent)] += 1
	print("%d tests passed, and %d failed" % [counts[true], counts[false]])
	return counts[false] if counts[true] else 1


func run(test, parent):
	name = "Case"
	parent.add_child(self)
	OS.add_logger(messages)
	await before()
	await call(test)
	await frames(1)
	for child in get_children():
		child.free()
	OS.remove_logger(messages)
	failures.append_array(messages.all.map(func(message): return "unexpected: " + message))
	print("FAILED " if failures else "ok ", test, "".join(failures.map(func(why): return "\n    " + why)))
	parent.remove_child(self)
	queue_free()
	return failures.is_empty()


func before():
	get_tree().paused = false
	Engine.time_scale = 1
	Session.is_ready()
	Session.start_engine()


func same(found, wanted):
	if var_to_str(found) != var_to_str(wanted):
		var line = Engine.capture_script_backtraces()[0].get_frame_line(1)
		failures.append("line %d: %s is not %s" % [line, var_to_str(found), var_to_str(wanted)])


## Takes the messages that have `text`, of which there must be some.
func was_told(text):
	if not messages.all.any(func(message): return text in message):
		failures.append("no message has: " + text)
	messages.all = messages.all.filter(func(message): return text not in message)


func frames(count):
	for frame in count:
		await get_tree().process_frame


## Waits for another thread, for up to 20 seconds of the wall clock.
func until(is_done):
	var deadline = Time.get_ticks_msec() + 20000
	while not is_done.call():
		if Time.get_ticks_msec() > deadline:
			failures.append("it has waited in vain")
			return
		OS.delay_msec(5)
		await frames(1)


func write(path, text):
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	FileAccess.open(path, FileAccess.WRITE).store_string(text)


func load_tree(text, tree = "main"):
	SortieEngine.load_trees({tree: text.to_utf8_buffer()})


## Adds an agent with a brain that is ticked by hand, and returns the brain.
func brain_on(tree, agent = null, title = "Ada"):
	agent = agent if agent else preload("pawn.gd").new()
	agent.name = title
	var brain = SortieBrain.new()
	brain.name = "Brain"
	brain.tree = tree
	brain.tick_mode = SortieBrain.TickMode.MANUAL
	agent.add_child(brain)
	add_child(agent)
	return brain


func brain_with(root, header = "", agent = null):
	load_tree("Tree(%s root: %s)" % [header, root])
	return brain_on("main", agent)


func add_node(node, title):
	node.name = title
	add_child(node)
	return node


## Ticks a brain a second at a time, and returns the first letter of each result.
func ticks(brain, count = 1):
	var letters = ""
	for tick in count:
		letters += " SFR"[brain.tick(1.0)]
	return letters


## Has the brain tick by itself until its tree finishes, and returns the first letter of the result.
func play(brain, most_frames = 600):
	var results = []
	var note = func(status): results.append(status)
	brain.finished.connect(note)
	brain.tick_mode = SortieBrain.TickMode.PHYSICS
	for frame in most_frames:
		if results.is_empty():
			await frames(1)
	brain.tick_mode = SortieBrain.TickMode.MANUAL
	brain.finished.disconnect(note)
	return " SFR"[results[0]] if results else "R"
