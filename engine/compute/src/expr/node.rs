//! The bound tree, and the ways to look at it.

use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use foldhash::fast::FixedState;

use super::Set;
use crate::error::Span;
use crate::functions::{Function, Monotonicity};
use crate::types::{Column, DataType, Value};

/// Cheap to clone. `==` is structural.
#[derive(Debug, Clone)]
pub struct Expr(Rc<Node>);

#[derive(Debug, Clone, PartialEq)]
pub enum ExprKind {
    /// A column of the block, by position.
    Input(usize),
    Constant(Rc<Value>),
    Call(Call),
    /// `needle [NOT] IN set`. A needle of several columns is a call of `tuple`.
    In {
        needle: Expr,
        set: Rc<Set>,
        negated: bool,
    },
    /// The first argument of a higher-order function. Its parameters are numbered from `first_parameter`.
    Lambda {
        first_parameter: usize,
        parameters: usize,
        body: Expr,
    },
    /// A parameter of one of the enclosing lambdas, counted from the outermost.
    Parameter(usize),
}

#[derive(Debug, Clone)]
pub struct Call {
    /// The canonical name, whatever alias or letter case was written.
    pub name: &'static str,
    pub function: Function,
    pub arguments: Vec<Expr>,
    /// What to underline if the call fails on some row.
    pub span: Option<Span>,
}

#[derive(Debug)]
struct Node {
    kind: ExprKind,
    data_type: DataType,
    /// A constant's value, as a plain column of one row.
    constant: Option<Column>,
    summary: Summary,
}

/// What holds for a whole subtree.
#[derive(Debug, Clone, Copy, Default)]
pub struct Summary {
    hash: u64,
    /// Counts a shared subtree every time that it is used.
    pub nodes: u32,
    pub depth: u32,
    pub can_throw: bool,
    pub has_parameters: bool,
    /// Can differ between two rows with the same inputs, like `rand` and unlike `now`.
    pub is_volatile: bool,
    is_nondeterministic: bool,
    /// Holds a call that ClickHouse refuses to run.
    pub is_refused: bool,
    /// For a constant: ClickHouse works it out only after it has settled types and keys, as it does for lambdas.
    is_late: bool,
}

impl Expr {
    pub fn input(position: usize, data_type: DataType) -> Self {
        Self::new(ExprKind::Input(position), data_type)
    }

    pub fn constant(data_type: DataType, value: Value) -> Self {
        Self::new(ExprKind::Constant(Rc::new(value)), data_type)
    }

    pub(super) fn new(kind: ExprKind, data_type: DataType) -> Self {
        let mut hasher = FixedState::default().build_hasher();
        let mut summary = Summary { nodes: 1, depth: 1, ..Summary::default() };
        let mut constant = None;
        std::mem::discriminant(&kind).hash(&mut hasher);
        match &kind {
            ExprKind::Input(position) => position.hash(&mut hasher),
            ExprKind::Parameter(position) => {
                position.hash(&mut hasher);
                summary.has_parameters = true;
            }
            ExprKind::Constant(value) => {
                let mut identity = Vec::new();
                constant.insert(Column::from_values(&data_type, [&**value])).write_identity(0, &mut identity);
                identity.hash(&mut hasher);
            }
            ExprKind::Call(call @ Call { name, function, .. }) => {
                name.hash(&mut hasher);
                summary.is_refused = super::refusals::refusal(call).is_some();
                summary.can_throw = function.can_throw;
                summary.is_nondeterministic = !function.is_deterministic;
                summary.is_volatile = !function.is_deterministic && !function.is_foldable;
            }
            ExprKind::In { .. } | ExprKind::Lambda { .. } => {}
        }
        for child in kind.children().iter().map(Self::summary) {
            child.hash.hash(&mut hasher);
            summary.nodes = summary.nodes.saturating_add(child.nodes);
            summary.depth = summary.depth.max(child.depth + 1);
            summary.can_throw |= child.can_throw;
            summary.has_parameters |= child.has_parameters;
            summary.is_volatile |= child.is_volatile;
            summary.is_refused |= child.is_refused;
            summary.is_nondeterministic |= child.is_nondeterministic;
        }
        summary.hash = hasher.finish();
        Self(Rc::new(Node { kind, data_type, constant, summary }))
    }

    /// A constant that came from a call such as `now()`, and so is no more deterministic than that call.
    pub(super) fn folded_from(mut self, call: &Expr) -> Self {
        if let Some(node) = Rc::get_mut(&mut self.0) {
            node.summary.is_nondeterministic = !call.is_deterministic();
        }
        let is_lambda = |child: &Expr| matches!(child.kind(), ExprKind::Lambda { .. });
        self.late_if(call.children().iter().any(|child| child.is_late_constant() || is_lambda(child)))
    }

    pub(super) fn late_if(mut self, is_late: bool) -> Self {
        if let Some(node) = Rc::get_mut(&mut self.0) {
            node.summary.is_late = is_late;
        }
        self
    }

    pub(super) fn is_late_constant(&self) -> bool {
        self.0.summary.is_late
    }

    /// Whether ClickHouse knows this to be a constant when it chooses the keys of `GROUP BY`.
    pub fn is_early_constant(&self) -> bool {
        self.as_constant().is_some() && !self.is_late_constant()
    }

    pub fn kind(&self) -> &ExprKind {
        &self.0.kind
    }

    pub fn data_type(&self) -> &DataType {
        &self.0.data_type
    }

    pub fn children(&self) -> &[Expr] {
        self.0.kind.children()
    }

    pub fn as_input(&self) -> Option<usize> {
        if let ExprKind::Input(position) = self.kind() { Some(*position) } else { None }
    }

    pub fn as_constant(&self) -> Option<&Value> {
        if let ExprKind::Constant(value) = self.kind() { Some(value) } else { None }
    }

    pub fn as_call(&self) -> Option<&Call> {
        if let ExprKind::Call(call) = self.kind() { Some(call) } else { None }
    }

    /// The arguments, if this is a call of `name`.
    pub fn arguments_of(&self, name: &str) -> Option<&[Expr]> {
        self.as_call().filter(|call| call.name == name).map(|call| &call.arguments[..])
    }

    /// False if it calls, or was folded from, a function such as `rand` or `now`.
    pub fn is_deterministic(&self) -> bool {
        !self.0.summary.is_nondeterministic
    }

    /// For a call: how its result is ordered while its only varying argument runs from `low` to `high`.
    pub fn monotonicity(&self, low: Option<&Value>, high: Option<&Value>) -> Option<Monotonicity> {
        self.as_call()?.function.monotonicity(low, high)
    }

    /// The positions of the columns used, ascending.
    pub fn inputs(&self) -> Vec<usize> {
        let mut inputs = Vec::new();
        self.any(&mut |expr| {
            inputs.extend(expr.as_input());
            false
        });
        inputs.sort_unstable();
        inputs.dedup();
        inputs
    }

    /// Whether `test` holds for this expression or one inside it.
    pub fn any(&self, test: &mut dyn FnMut(&Expr) -> bool) -> bool {
        test(self) || self.children().iter().any(|child| child.any(test))
    }

    /// The operands of a chain of `AND`s, or else the expression itself.
    pub fn conjuncts(&self) -> Vec<Expr> {
        match self.arguments_of("and") {
            Some(operands) => operands.iter().flat_map(Self::conjuncts).collect(),
            None => vec![self.clone()],
        }
    }

    pub fn renumber(&self, position: &dyn Fn(usize) -> usize) -> Self {
        self.replace(&mut |expr| Some(Self::input(position(expr.as_input()?), expr.data_type().clone())))
    }

    /// The columns used, and this expression over a block of just those.
    pub fn compact(&self) -> (Vec<usize>, Expr) {
        let inputs = self.inputs();
        let compact = self.renumber(&|input| inputs.partition_point(|&other| other < input));
        (inputs, compact)
    }

    /// Puts other expressions, of the same types, wherever `replacement` gives one. Outer nodes are asked first.
    pub fn replace(&self, replacement: &mut dyn FnMut(&Expr) -> Option<Expr>) -> Self {
        if let Some(replaced) = replacement(self) {
            return replaced;
        }
        let mut children: Vec<Expr> = self.children().iter().map(|child| child.replace(replacement)).collect();
        if children.iter().zip(self.children()).all(|(new, old)| Rc::ptr_eq(&new.0, &old.0)) {
            return self.clone();
        }
        let mut kind = self.kind().clone();
        match &mut kind {
            ExprKind::Call(call) => call.arguments = children,
            ExprKind::In { needle: only, .. } | ExprKind::Lambda { body: only, .. } => *only = children.remove(0),
            ExprKind::Input(_) | ExprKind::Constant(_) | ExprKind::Parameter(_) => {}
        }
        Self::new(kind, self.data_type().clone())
    }

    /// Whether it uses a parameter of a lambda that lies outside it.
    pub fn has_free_parameters(&self) -> bool {
        fn search(expr: &Expr, first_bound: usize) -> bool {
            match expr.kind() {
                ExprKind::Parameter(position) => *position < first_bound,
                ExprKind::Lambda { first_parameter, body, .. } => search(body, first_bound.min(*first_parameter)),
                _ => expr.summary().has_parameters && expr.children().iter().any(|child| search(child, first_bound)),
            }
        }
        search(self, usize::MAX)
    }

    pub fn summary(&self) -> Summary {
        self.0.summary
    }

    pub(super) fn constant_column(&self) -> Option<&Column> {
        self.0.constant.as_ref()
    }
}

impl ExprKind {
    fn children(&self) -> &[Expr] {
        match self {
            Self::Call(call) => &call.arguments,
            Self::In { needle: only, .. } | Self::Lambda { body: only, .. } => std::slice::from_ref(only),
            Self::Input(_) | Self::Constant(_) | Self::Parameter(_) => &[],
        }
    }
}

impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        let (left, right) = (&self.0, &other.0);
        Rc::ptr_eq(left, right)
            || left.summary.hash == right.summary.hash && left.data_type == right.data_type && left.kind == right.kind
    }
}

impl Eq for Expr {}

impl Hash for Expr {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.0.summary.hash);
    }
}

impl PartialEq for Call {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.arguments == other.arguments
    }
}
