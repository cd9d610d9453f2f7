"""Faults that learners make in any exercise, each as the code that has it and the code that mends it.

A capitalised name matches any expression of its kind in `matching.KINDS`, and `...` a call's other arguments.
In the new code, a name in capitals stands for each of its `matching.choices` in turn.
"""

from typing import NamedTuple


class Rule(NamedTuple):
    old: str
    new: str  # several are separated by semicolons
    cost: float
    fault: str
    at: str = ""  # the `Scene.roles` in which it applies; "statement" for a whole one. Without any, everywhere
    is_sure: bool = False


_IN_PLACE = "{it} uses the result of a method that works in place and returns None"
_CHAINED = "{it} is read by Python as two comparisons in a row, which is not what it means"
_EMPTY = "{it} does not catch every kind of empty sequence"
_ROUNDS = "{it} rounds a value that should be kept in full"
_SURPLUS = "{it} has a term or a factor that does not belong there"
_ORDER = "{it} has its parts the wrong way round"
_BRACKETS = "{it} is worked out in the wrong order, so look at its brackets"
_STEP = "{it} is used as it is, but needs one more step"
_SHAPE = "{it} has the wrong shape for what is done with it"
_OFF_BY_ONE = "{it} is off by one"
_EXTRA_CALL = "{it} applies a step that does not belong there"
_USED = "value operand compared"

RULES = [
    # Python's own traps
    Rule("Var = InPlace", "InPlace; InPlace\nVar = OWNER", 0.5, _IN_PLACE, "statement", True),
    Rule("return InPlace", "InPlace\nreturn OWNER", 0.5, _IN_PLACE, "statement", True),
    Rule("List.sort(...)", "sorted(List, ...)", 0.6, _IN_PLACE, f"{_USED} iterated owner", True),
    Rule("List.reverse()", "List[::-1]", 0.6, _IN_PLACE, f"{_USED} iterated owner", True),
    Rule("List.append(A)", "List + [A]", 0.6, _IN_PLACE, f"{_USED} iterated owner", True),
    Rule("Var == A", "Var = A", 0.5, "{it} compares, where it should assign", "statement", True),
    Rule("Unused", "OWNER = Unused; return Unused", 0.8, "{it} is worked out, but the result is not kept", "statement"),
    Rule("print(A)", "return A", 1, "{it} prints the result, and does not return it", "statement"),
    Rule("return print(A)", "return A", 0.5, "{it} returns what `print` gives, which is None", "statement", True),
    Rule("Method", "Method()", 0.5, "{it} names a method, but never calls it", f"{_USED} dropped iterated owner", True),
    Rule("Function[A]", "Function(A)", 0.5, "{it} has square brackets, but a call needs round ones", "", True),
    Rule("Items(A)", "Items[A]", 0.5, "{it} calls something that is no function", "", True),
    Rule("Number(A)", "Number * A", 0.5, "{it} calls a number, as an operator is missing", "", True),
    Rule("Int", "range(Int)", 0.5, "{it} is a number, and a loop cannot go over a number", "iterated", True),
    Rule("range(Items)", "range(len(Items)); Items", 0.5, "{it} is given a sequence, but needs a number", "", True),
    Rule("Items", "len(Items)", 1.5, "{it} is a whole sequence, where a number is needed", "index compared operand"),
    Rule(
        "A == B or Literal", "A == B or A == Literal", 0.5, "{it} compares only what stands before the `or`", "", True
    ),
    Rule("A in B == C", "(A in B) == C", 0.5, _CHAINED, "", True),
    Rule("A not in B == C", "(A not in B) == C", 0.5, _CHAINED, "", True),
    Rule("A == Empty", "len(A) == 0", 1, _EMPTY),
    Rule("A != Empty", "len(A) != 0", 1, _EMPTY),
    Rule("A == B and Empty", "len(A) == 0", 1, _EMPTY),
    Rule("Changing", "list(Changing)", 0.7, "{it} is changed while the loop goes over it", "iterated"),
    Rule("Shared", "Shared.copy()", 1.5, "{it} is shared and not copied, so a change under one name changes both"),
    Rule("Shared", "Shared.astype(float)", 2.5, "{it} holds integers, which lose their fractions"),
    Rule("Lazy", "list(Lazy)", 1, "{it} is not a list, but is used as one", f"{_USED} owner"),
    Rule("Items", "list(Items); tuple(Items)", 2, "{it} is not of the type that is needed", f"{_USED} owner"),
    Rule("A", "[A]; (A,)", 2.5, "{it} is one item, where a sequence of items is needed", "added"),
    Rule("[A]", "A; (A,)", 2.5, "{it} is wrapped in the wrong way"),
    Rule("(A,)", "A; [A]", 2.5, "{it} is wrapped in the wrong way"),
    Rule("()", "[]", 2, "{it} is a tuple, which cannot be changed"),
    Rule("Var += A", "Var.append(A)", 2, "{it} takes a sequence, but one item is to be added", "statement"),
    Rule("Var.append(A)", "Var += (A,)", 2.5, "{it} needs a list", "statement"),
    Rule("Var.append(A)", "Var.insert(0, A)", 3, "{it} adds at the wrong end", "statement"),
    # Loops and indices
    Rule("Items", "range(len(Items))", 2, "{it} gives its items, where the loop uses positions", "iterated"),
    Rule("Items", "enumerate(Items)", 2, "{it} gives its items without their positions", "iterated"),
    Rule("range(len(A))", "A", 2, "{it} gives positions, where the loop uses the items", "iterated"),
    Rule("A", "reversed(A)", 3, "the loop goes over {it} in the wrong direction", "iterated"),
    Rule("Int", "Int + 1; Int - 1", 1.8, _OFF_BY_ONE, "bound"),
    Rule("Int", "Int + 1; Int - 1", 2.6, _OFF_BY_ONE, "index value compared"),
    Rule("Integers", "Integers + 1; Integers - 1", 3.5, _OFF_BY_ONE, "index value"),
    Rule("Int", "SIZE; SIZE - 1", 3, "{it} is not the number that is needed there", "returned bound"),
    Rule("Float", "int(Float)", 1.5, "{it} is not an integer", "index"),
    Rule("range(A)", "range(1, A); range(1, A + 1)", 2.5, "{it} starts too early"),
    Rule("range(Constant, A)", "range(A)", 1.8, "{it} starts too late"),
    Rule("Position", "SEQUENCE[Position]", 2.2, "{it} is a position, where what stands at it is needed", _USED),
    Rule("Integers", "SEQUENCE[Integers]", 2.5, "{it} holds positions, where what stands there is needed", "value"),
    Rule("A[B]", "LIKE", 2.1, "{it} is used where one of the function's variables belongs", "compared operand"),
    Rule("A[B]", "B", 3, "{it} looks a value up, where what stands in its brackets is needed itself"),
    Rule("A[B]", "A", 2.8, "{it} is only a part, where the whole is needed"),
    Rule("Items", "Items[0]; Items[1]; Items[-1]", 2.4, "{it} is a whole, where one part is needed", _USED),
    Rule("Array", "Array[0]", 3.2, "{it} is a whole, where one part is needed", "value"),
    Rule("A[B, C]", "A[C, B]", 2, "{it} has rows and columns the wrong way round"),
    Rule("A[B][C]", "A[C][B]", 2, "{it} has rows and columns the wrong way round"),
    Rule("A[B, C] += 1", "A[C, B] += 1", 1.5, "{it} has rows and columns the wrong way round", "statement"),
    Rule("A[B][C] += 1", "A[C][B] += 1", 1.5, "{it} has rows and columns the wrong way round", "statement"),
    Rule("A[:B]", "A[B:]; A[-B:]; A[1:B + 1]", 2.8, "{it} takes the wrong part"),
    Rule("A[B:]", "A[:B]; A[:-B]", 2.8, "{it} takes the wrong part"),
    Rule("A[-B:]", "A[:B]", 2.8, "{it} takes the wrong part"),
    Rule("Items", "Items[:WHOLE]", 2.8, "{it} is kept whole, where only some of it is wanted", "returned iterated"),
    Rule("Items", "Items[::-1]", 2.5, "{it} is in the opposite order", "value"),
    Rule("Items", "sorted(Items)", 3.2, "{it} is not sorted", "value iterated"),
    # Conditions
    Rule("A", "not A", 2.5, "{it} is the opposite of the condition that is needed", "tested"),
    Rule("Bool", "not Bool", 3, "{it} is the opposite of the right answer", "returned"),
    Rule("not A", "A", 2, "{it} is the opposite of the condition that is needed"),
    Rule("Array and B", "Array & B", 0.8, "{it} takes one truth value, but is given a whole array"),
    Rule("Array or B", "Array | B", 0.8, "{it} takes one truth value, but is given a whole array"),
    Rule("A and B", "A; B", 2.6, "{it} has a condition too many"),
    Rule("A or B", "A; B", 2.6, "{it} has a condition too many"),
    Rule("A and B", "B and A", 2.5, "{it} tests its conditions in the wrong order"),
    Rule("A or B", "B or A", 2.5, "{it} tests its conditions in the wrong order"),
    Rule("A if B else C", "C if B else A", 2.5, _ORDER),
    Rule("A / Zero", "A / Zero if Zero else 0.0", 1, "{it} divides by 0 on some inputs"),
    # Formulas
    Rule("A + B", "A; B", 2.2, _SURPLUS),
    Rule("A - B", "A", 2.2, _SURPLUS),
    Rule("A * B", "A; B", 2.2, _SURPLUS),
    Rule("A / B", "A", 2, _SURPLUS),
    Rule("A + Constant", "A", 1.2, "{it} adds a constant that does not belong there"),
    Rule("A - Constant", "A", 1.2, "{it} takes away a constant that does not belong there"),
    Rule("Constant * A", "A", 1.2, "{it} has a constant factor that does not belong there"),
    Rule("A * Constant", "A", 1.2, "{it} has a constant factor that does not belong there"),
    Rule("A / Constant", "A", 1.2, "{it} has a constant factor that does not belong there"),
    Rule("A ** Constant", "A; abs(A)", 2, "{it} has a power that does not belong there"),
    Rule("-A", "A", 1.5, "{it} has a minus sign too many"),
    Rule("A - B", "B - A", 1.5, _ORDER),
    Rule("A / B", "B / A", 2, _ORDER),
    Rule("A @ B", "B @ A", 2, _ORDER),
    Rule("A / B * C", "A / (B * C)", 2, _BRACKETS),
    Rule("A / (B * C)", "A / B * C", 2.5, _BRACKETS),
    Rule("A / B + C", "A / (B + C)", 2, _BRACKETS),
    Rule("A / B - C", "A / (B - C)", 2, _BRACKETS),
    Rule("A + B / C", "(A + B) / C", 2, _BRACKETS),
    Rule("A - B / C", "(A - B) / C", 2, _BRACKETS),
    Rule("A * B + C", "A * (B + C)", 2.5, _BRACKETS),
    Rule("A * B - C", "A * (B - C)", 2.5, _BRACKETS),
    Rule("A * (B + C)", "A * B + C", 2.5, _BRACKETS),
    Rule("A - B + C", "A - (B + C)", 2, _BRACKETS),
    Rule("A - B ** C", "(A - B) ** C", 2, _BRACKETS),
    Rule("Function(A) ** B", "Function(A ** B)", 2, _BRACKETS),
    Rule("Real", "-Real", 3, "{it} has the wrong sign", "value"),
    Rule("Real", "2 * Real; Real / 2", 3.2, "{it} is off by a constant factor", "value"),
    Rule("Real", "Real / SIZE; Real * SIZE", 3.4, "{it} is off by a factor that depends on the data's size", "value"),
    Rule("Real", "Real * SCALAR; Real + SCALAR; Real - SCALAR", 3.6, "{it} leaves out one of the arguments", "value"),
    Rule("Real", "Real ** 2; Real ** 0.5; abs(Real)", 3.4, _STEP, "value"),
    Rule("Real", "Real ** 2; abs(Real)", 3.8, _STEP, "operand"),
    Rule("Function(Number, ...)", "Number", 2.2, _EXTRA_CALL),
    Rule("Function(Items, ...)", "Items", 2.8, _EXTRA_CALL),
    Rule("A.anything(...)", "A", 2.8, _EXTRA_CALL),
    Rule("round(A, ...)", "A", 0.8, _ROUNDS),
    Rule("np.round(A, ...)", "A", 0.8, _ROUNDS),
    Rule("np.around(A, ...)", "A", 0.8, _ROUNDS),
    Rule("Number.round(...)", "Number", 0.8, _ROUNDS),
    Rule("Function(A, B, ...)", "Function(B, A, ...)", 2.6, "{it} has two arguments the wrong way round"),
    Rule("Function(A, B, C)", "Function(A, C, B)", 2.8, "{it} has two arguments the wrong way round"),
    Rule("A, B", "B, A", 2.2, _ORDER),
    Rule("A, B, C", "B, A, C; A, C, B", 2.6, _ORDER),
    # Arrays
    Rule("Array", "Array.sum(); Array.mean()", 2.5, "{it} has a value for each entry, where one is needed", "value"),
    Rule("Matrix", "Matrix.sum(axis=0); Matrix.mean(axis=0)", 3.4, "{it} has an axis too many", "value"),
    Rule("Matrix", "Matrix.sum(axis=-1)", 3.2, "{it} has an axis too many", "operand value"),
    Rule("Matrix.T", "Matrix", 1.5, "{it} is transposed, and should not be"),
    Rule("Matrix", "Matrix.T", 2, "{it} has rows where columns are needed", "value operand"),
    Rule("Thin", "Thin.ravel(); Thin.item()", 1.5, _SHAPE, "value operand"),
    Rule("Vector", "Vector[:, None]", 3, _SHAPE, "operand compared"),
    Rule("Thin.reshape(...)", "Thin", 1.5, _SHAPE),
    Rule("Vector.reshape(...)", "Vector", 1.5, _SHAPE),
    Rule("math.anything", "np.anything", 1, "{it} takes one number, but is given an array"),
    Rule("max(A, Array)", "np.maximum(A, Array)", 1, "{it} takes single numbers, but is given an array"),
    Rule("max(Array, A)", "np.maximum(Array, A)", 1, "{it} takes single numbers, but is given an array"),
    Rule("Vector + Constant", "Vector + 1e-12", 2.5, "{it} adds a constant that is too large"),
    # Statements
    Rule("Var = Number", "Var += Number", 2, "{it} replaces the value, where it should add to it", "statement"),
    Rule("Var = Items", "Var += Items", 2.5, "{it} replaces the value, where it should add to it", "statement"),
    Rule("Var += A", "Var = A", 2.5, "{it} adds to the value, where it should replace it", "statement"),
    Rule("Var = Array", "Var = Array - Array.mean(axis=0)", 4, "{it} is not centred", "statement"),
    Rule("Unread = A", "NAME = A", 1.3, "{it} sets a variable that nothing reads", "statement"),
    Rule("Var += Int", "Var += 1", 3, "{it} counts in steps of the wrong size", "statement"),
    Rule("break", "continue", 2.2, "{it} ends the whole loop", "statement"),
    Rule("continue", "break", 2.2, "{it} lets the loop go on, where it should end", "statement"),
    Rule("return", "return NAME", 1.5, "{it} gives no value back", "statement"),
    Rule("return A", "return NAME; return LITERAL", 3, "{it} gives the wrong value back", "statement"),
]
