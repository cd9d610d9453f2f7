import numpy as np

from lingrade.suite import alternative, solution

logistic = solution("Logistic")
SIGMOID = "np.exp(-np.logaddexp(0, -z))"

logistic.mistake(
    "For a large score, `np.exp` overflows and the sigmoid is `inf / inf`. Use `1 / (1 + np.exp(-z))`.",
    {SIGMOID: "np.exp(z) / (1 + np.exp(z))"},
)
logistic.mistake("`predict` gives 0 where the probability equals the threshold.", {">= threshold": "> threshold"})
logistic.mistake("`predict` always uses 0.5, and not its `threshold`.", {">= threshold": ">= 0.5"})
logistic.mistake("`fit` weighs all rows alike, even when `balanced` is true.", {"if self.balanced": "if False"})
logistic.mistake("The weights are twice too large: they should be `n / (2 * n_c)`.", {"n / (2 * np": "n / (np"})
logistic.mistake("The weights are left out of the step for `b_`.", {"errors.mean()": "(errors / weights).mean()"})
logistic.mistake("`fit` should end with `return self`.", {"return self": "pass"})
logistic.mistake(
    "A second `fit` goes on from where the first ended. Set `w_` and `b_` to zero in `fit`, every time.",
    {"np.zeros(d), 0.0": 'getattr(self, "w_", np.zeros(d)), getattr(self, "b_", 0.0)'},
)

logistic.alternative(
    {SIGMOID: "1 / (1 + np.exp(-np.clip(z, -500, 500)))", ">= threshold).astype(int)": ">= threshold).astype(float)"}
)


@alternative("Logistic")
class WithColumnOfOnes:
    def __init__(self, lr, n_steps, balanced):
        self.lr, self.n_steps, self.balanced = lr, n_steps, balanced

    @staticmethod
    def _sigmoid(z):
        return (1 + np.tanh(z / 2)) / 2

    def predict_proba(self, X):
        return self._sigmoid(X.dot(self.w_) + self.b_)

    def predict(self, X, threshold=0.5):
        return np.where(self.predict_proba(X) < threshold, 0, 1)

    def fit(self, X, y):
        A, theta = np.c_[X, np.ones(len(y))], np.zeros(X.shape[1] + 1)
        shares = np.where(y == 1, y.mean(), 1 - y.mean()) if self.balanced else np.ones(len(y))
        for _ in range(self.n_steps):
            theta -= self.lr * np.average(A * (self._sigmoid(A @ theta) - y)[:, None], axis=0, weights=1 / shares)
        self.w_, self.b_ = theta[:-1], theta[-1]
        return self
