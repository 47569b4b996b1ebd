// Code to start from. Each TODO marks a place for the game's own logic.

use sortie::{Action, Condition, Context, Engine, EntityId, Host, Input, Leaf, Leaves, ListInput, ListVar, Setting, Status, Symbol, Task, Value, Var};

/// What the game keeps for one agent.
#[derive(Default)]
struct Agent {
    stock: f32,
    loop2: bool,
    weather: Symbol,
    queue: Vec<Option<EntityId>>,
}

struct Game;

impl Host for Game {
    type Agent<'a> = &'a mut Agent;
    type World<'w> = ();
    type Command = ();
}

#[derive(Leaf)]
#[leaf(name = "Café", was = "Inn")]
struct Café;

impl Action<Game> for Café {
    fn act(&self, _cx: &mut Context<Game>) -> bool {
        // TODO: do it, and say whether it worked.
        println!("Café");
        true
    }
}

#[derive(Clone, Copy, Setting)]
enum SellType {
    Cash,
    Barter,
}

/// Sells it.
///
/// It's */ done \ then.
#[derive(Leaf)]
#[leaf(group = "Shop \"A\"")]
struct Sell {
    #[setting(default = 3, unit = "coins", min = 0.0)]
    price: Input<f32>,
    /// How it is paid.
    r#type: SellType,
    #[setting(default = "Buy, \"friend\"")]
    line: String,
    into: Var<Option<EntityId>>,
    at: Option<Input<[f32; 3]>>,
    route: ListInput<[f32; 3]>,
    sold: ListVar<Symbol>,
    taxes: std::collections::BTreeMap<String, Vec<i64>>,
    any: Input<Value>,
}

impl Task<Game> for Sell {
    /// The seconds since the task started.
    type State = f32;

    fn tick(&self, seconds: &mut f32, cx: &mut Context<Game>) -> Status {
        let _price = cx.get(self.price);
        let _type = &self.r#type;
        let _line = &self.line;
        let _into = cx.get(self.into);
        let _at = &self.at;
        let _route = &self.route;
        let _sold = &self.sold;
        let _taxes = &self.taxes;
        let _any = cx.get(self.any);
        // TODO: do one tick of the work. For now it takes a second.
        *seconds += cx.dt();
        if *seconds < 1.0 { Status::Running } else { Status::Success }
    }
}

#[derive(Leaf)]
#[leaf(name = "Status")]
struct Status2 {
    of: Input<Option<EntityId>>,
}

impl Condition<Game> for Status2 {
    fn check(&self, cx: &Context<Game>) -> bool {
        let _of = cx.get(self.of);
        // TODO: look at `cx.agent` or `cx.world`.
        false
    }
}

#[doc = "Right \u{202e}to left."]
#[derive(Leaf)]
#[leaf(name = "cx")]
struct Cx;

impl Action<Game> for Cx {
    fn act(&self, _cx: &mut Context<Game>) -> bool {
        // TODO: do it, and say whether it worked.
        println!("cx");
        true
    }
}

fn leaves() -> Leaves<Game> {
    Leaves::<Game>::new()
        .action::<Café>()
        .task::<Sell>()
        .condition::<Status2>()
        .action::<Cx>()
        .fact(("stock", "What is \"left\".", "loaves"), |agent, _world| agent.stock)
        .fact(("loop", ""), |agent, _world| agent.loop2)
        .fact(("weather", ""), |agent, _world| agent.weather)
        .list_fact::<Option<EntityId>>(("queue", ""), |agent, _world, list| list.extend(agent.queue.iter().copied()))
        // TODO: work it out from the arguments.
        .fact_with::<(Symbol, Option<EntityId>), f32>(("price_of", ""), |_agent, _world, _args| Default::default())
        // TODO: work it out from the arguments.
        .list_fact_with::<[f32; 3], Option<EntityId>>(("near", ""), |_agent, _world, _args, _list| {})
        .event_with::<[f32; 3]>(("a \"knock\" {}", ""))
        .event(("bell", ""))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut engine = Engine::new(leaves());
    // From this manifest the editor learns that the sketches are real now.
    std::fs::write("trees/nodes.ron", engine.leaves().manifest().to_ron())?;
    eprintln!("{}", engine.watch("trees")?);

    // Every fact starts as zero or false. Set the fields of `Agent` to see the other branches run.
    let (id, mut agent) = (engine.spawn("shop")?, Agent::default());
    for step in 0..30 {
        if step == 10 {
            engine.send_with(id, "a \"knock\" {}", <[f32; 3]>::default())?;
        }
        if let Some(report) = engine.update() {
            eprintln!("{report}");
        }
        engine.tick(id, &mut agent, &(), 0.1);
        println!("step {step}: running {:?}", engine.running_tasks(id).collect::<Vec<_>>());
    }
    Ok(())
}
