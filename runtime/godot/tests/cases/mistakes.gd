extends "res://case.gd"
## Each mistake gives a message and a failed node, and the game goes on.


func fails(brain, text):
	same(ticks(brain), "F")
	await frames(1)
	was_told(text)


func test_script_error_fails_the_task_and_halts_it():
	for method in ["start", "tick"]:
		var brain = brain_with('Broken(within: "%s")' % method)
		await fails(brain, "main.ron:1: fault: `Broken` has met a script error, at res://ai/broken.gd:")
		was_told("no_such_method")
		same(brain.get_parent().diary, ["halt"])
		brain.get_parent().free()


func test_script_error_in_a_halt():
	var brain = brain_with('Timeout(seconds: 0, child: Broken(within: "halt"))')
	await fails(brain, "`Broken` has met a script error")
	was_told("no_such_method")


func test_script_error_in_a_fact_is_not_taken_for_zero():
	var brain = brain_with('If("asked == 0")')
	brain.get_parent().deed = func(): return [].front().size()
	await fails(brain, "`asked` has met a script error")
	messages.all.clear()


func test_each_agents_fault_has_its_own_cause_and_one_script_error():
	load_tree('Tree(vars: {"v": NoEntity}, root: If("is_shown(v)"))', "ann")
	load_tree('Tree(root: If("is_shown(agent)"))', "bob")
	same(ticks(brain_on("ann", null, "Ann")) + ticks(brain_on("bob", null, "Bob")), "FF")
	same(messages.all.size(), 1)
	was_told("'visible'")
	await frames(1)
	same(messages.all.map(func(message): return "script error" in message), [true, false])
	same(messages.all.map(func(message): return "takes (_agent, sprite: Sprite2D)" in message), [false, true])
	was_told("first by Ann")
	was_told("first by Bob")


func test_failed_fact_is_asked_again_once_a_leaf_has_run():
	var brain = brain_with(
		'Fallback([If("asked == 1"), Sequence([CallMethod(method: "heal"), If("asked == 1")])])'
	)
	brain.get_parent().deed = func(): return [].front().size()
	same(ticks(brain), "S")
	await frames(1)
	messages.all.clear()


func test_brain_without_a_tree_says_so():
	brain_on("")
	load_tree("Tree(root: Succeed)")
	brain_on("", null, "Bo").tree = "main"
	await frames(2)
	was_told("/root/Case/Ada/Brain has no tree")


func test_wrong_results():
	for deed in [func(): pass, func(): return true, func(): return 0, func(): return "SUCCESS"]:
		var brain = brain_with('Doing(name: "%s")' % deed.hash())
		brain.get_parent().deed = deed
		await fails(brain, "`Doing` must return SUCCESS, FAILURE or RUNNING, not")
		brain.get_parent().free()
	var brain = brain_with("Awaiting")
	await fails(brain, "a leaf cannot `await`")


func test_wrong_types_of_node():
	var brain = brain_with("Do", "", Node3D.new())
	await fails(
		brain, "`Do` cannot be called, as its `_act` takes (agent: Node2D), and was given (Ada:<Node3D"
	)
	brain.get_parent().free()
	brain = brain_with('If("height > 0")')
	await fails(brain, "`height` cannot be called")
	brain.get_parent().free()
	brain = brain_with('Show(node: Var("foe"))', 'vars: {"foe": NoEntity},')
	brain.set_var("foe", self)
	await fails(brain, "`Show` cannot hold Case")


func test_leaf_frees_its_own_agent():
	load_tree('Tree(root: Parallel([Count, Sequence([Do, If("health > 0 && position.x == 0"), Count])]))')
	var doomed = brain_on("main")
	var other = brain_on("main", null, "Bo")
	var pawn = doomed.get_parent()
	pawn.deed = func(): pawn.free()
	doomed.tick_mode = SortieBrain.TickMode.PHYSICS
	await play(other, 3)
	was_told("`Do` has freed its own agent")
	same([is_instance_valid(pawn), other.get_parent().diary.back()], [false, 3])


func test_leaf_frees_its_brain_or_the_next_agent():
	load_tree("Tree(root: Parallel([Count, Do]))")
	var brains = ["Ada", "Bo", "Cy"].map(func(title): return brain_on("main", null, title))
	var pawns = brains.map(func(brain): return brain.get_parent())
	for brain in brains:
		brain.tick_mode = SortieBrain.TickMode.PHYSICS
	pawns[0].deed = func():
		pawns[1].free()
		brains[0].free()
	await frames(2)
	same([pawns[0].diary, pawns[2].diary], [["start count", 1, "halt count"], ["start count", 1, 2]])


func test_leaf_frees_itself():
	var brain = brain_with("Doing")
	brain.get_parent().deed = func(leaf):
		leaf.queue_free()
		return SortieLeaf.RUNNING
	same(ticks(brain), "R")
	await frames(1)
	await fails(brain, "`Doing` has freed itself")


func test_changes_from_a_leaf_wait_for_the_end_of_its_tick():
	var brain = brain_with('Sequence([Do, If("n == 0")])', 'vars: {"n": 0},')
	load_tree('Tree(vars: {"n": 0}, root: On(event: "bell", child: If("n == 1")))', "next")
	brain.get_parent().deed = func():
		brain.set_var("n", 1)
		brain.tree = "next"
		brain.send("bell")
		brain_on("next", null, "Born").set_var("n", 5)
	same(ticks(brain, 3), "SSF")
	same(get_node("Born/Brain").get_var("n"), 5.0)


func test_reads_from_a_leaf_are_refused():
	for what in ["tick", "get_var", "save", "restore"]:
		var brain = brain_with('Sequence([Do(name: "%s"), If("n == 0")])' % what, 'vars: {"n": 0},')
		var deeds = {
			tick = brain.tick.bind(1),
			get_var = brain.get_var.bind("n"),
			save = Sortie.save,
			restore = Sortie.restore.bind(Sortie.save()),
		}
		brain.get_parent().deed = deeds[what]
		await fails(brain, "`Do` has called `%s` in the middle of a tick" % what)
		was_told("`%s` cannot be called while" % what)
		brain.get_parent().free()


func test_signal_cannot_tick_its_own_brain_for_ever():
	var brain = brain_with("Succeed")
	brain.finished.connect(func(_status): brain.tick(1))
	same(ticks(brain), "S")
	was_told("a brain cannot be ticked by its own signal")


func test_wrong_calls():
	var brain = brain_with('On(event: "noise", child: If("n > 0"))', 'vars: {"n": 0},')
	var calls = {
		"unknown var `m`": brain.set_var.bind("m", 1),
		"no var `m`": brain.get_var.bind("m"),
		"cannot hold a Color": brain.set_var.bind("n", Color.RED),
		"only a node can be an entity": brain.set_var.bind("n", RefCounted.new()),
		"NaN": brain.set_var.bind("n", NAN),
		"too long": brain.set_var.bind("n", "x".repeat(31)),
		"did you mean `noise`": brain.send.bind("nosie"),
		"but was given no value": brain.send.bind("noise"),
		"vector": brain.send.bind("noise", 3),
		"did you mean `main`": brain.set.bind("tree", "mian"),
		"cannot record": Sortie.record.bind("res://pawn.gd"),
		"no folder": Sortie.load_trees.bind("res://nowhere"),
	}
	for text in calls:
		calls[text].call()
		was_told(text)
	same([ticks(brain), brain.get_var("n")], ["F", 0.0])


func test_call_from_another_thread_is_refused():
	var brain = brain_with('On(event: "bell", child: Succeed)')
	WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(brain.send.bind("bell")))
	await fails(brain, "only on the main thread")


func test_scripts_that_cannot_be_leaves_or_facts_are_told_by_their_line():
	ProjectSettings.set_setting("sortie/folder", "res://misdeclared")
	Session.start_engine()
	ProjectSettings.set_setting("sortie/folder", null)
	was_told("no_delta.gd:4: `NoDelta` needs `func _tick(agent: Node, delta: float) -> Status`")
	was_told("paint.gd:3: `tint` cannot be a setting: a tree cannot hold a Color")
	was_told("stateful.gd:3: all agents would share `calls`")
	was_told("sequence.gd:1: `Sequence` is built in")
	was_told("needy.gd:4: `Needy` cannot be created")
	was_told("Error constructing")
	was_told("facts.gd:3: `pair` cannot be an event")
	was_told("facts.gd:6: `untyped` cannot be a fact")
	was_told("wait.gd:4: a leaf's `_ready` is never called; use `_start`")
	was_told("wait.gd:8: a leaf's `_enter` is never called; use `_start`")
	same(ticks(brain_with('If("fine")')), "S")
	load_tree("Tree(root: Sequence([NoDelta,\nWait(seconds: 1)]))", "other")
	was_told("other.ron:1: unknown node `NoDelta`; res://misdeclared/no_delta.gd cannot be a leaf")
	was_told("`Wait` is res://misdeclared/wait.gd, which hides")


func test_script_that_does_not_compile_is_named():
	write("res://unfinished/has_cup.gd", "extends SortieCondition\nfunc _check(:\n")
	write("res://unfinished/other.gd", "class_name Pour\nextends SortieAction\nfunc _act(:\n")
	ProjectSettings.set_setting("sortie/folder", "res://unfinished")
	Session.start_engine()
	ProjectSettings.set_setting("sortie/folder", null)
	was_told("res://unfinished/")
	load_tree('Tree(root: Sequence([HasCup, Pour, If("thirst > 0")]))')
	was_told("unknown node `HasCup`; res://unfinished/has_cup.gd does not compile")
	was_told("unknown node `Pour`; res://unfinished/other.gd does not compile")
	was_told("it may be in a script that does not compile: res://unfinished/has_cup.gd")
	for file in ["/has_cup.gd", "/other.gd", ""]:
		DirAccess.remove_absolute("res://unfinished" + file)
