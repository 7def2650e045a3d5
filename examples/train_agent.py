"""Trains an agent on `coin-flip` by the cross-entropy method, and measures it against `optimal`.

It needs the package with Gymnasium: pip install ".[gym]"
"""

import numpy as np
import wagerlab as wl
from numpy.typing import NDArray

Floats = NDArray[np.float64]

DAYS, CAP = 30, 250
CANDIDATES, RUNS_EACH, ELITE, GENERATIONS = 64, 1024, 8, 20


def stakes(weights: Floats, cash: Floats, days_left: Floats) -> Floats:
    """A share of the cash that depends on how far there is to go, and on the days left for it."""
    way = np.log(CAP / np.maximum(cash, 0.01))
    score = weights[0] + weights[1] * np.log(way + 0.1) + weights[2] * np.log(days_left + 1)
    return np.asarray(np.minimum(cash / (1 + np.exp(-score)), CAP - cash))


def train() -> Floats:
    env = wl.VectorEnv("coin-flip", CANDIDATES * RUNS_EACH, days=DAYS, fields=["cash", "days_left"])
    generator = np.random.default_rng(1)
    mean, spread = np.zeros(3), np.ones(3)
    for generation in range(GENERATIONS):
        candidates = generator.normal(mean, spread, (CANDIDATES, 3))
        weights = candidates.repeat(RUNS_EACH, axis=0).T
        observations, _ = env.reset(seed=1000 + generation)
        gains, is_first_run = np.zeros(env.num_envs), np.ones(env.num_envs, bool)
        for _ in range(DAYS):
            actions = stakes(weights, observations[:, 0], observations[:, 1])
            observations, rewards, terminated, _, _ = env.step(actions[:, None])
            gains += rewards * is_first_run
            is_first_run &= ~terminated
        elite = candidates[gains.reshape(CANDIDATES, -1).mean(axis=1).argsort()[-ELITE:]]
        mean, spread = elite.mean(axis=0), elite.std(axis=0) + 0.05
    return mean


def main() -> None:
    weights = train()

    def agent(today: wl.Today) -> dict[str, Floats]:
        return {"stake": stakes(weights, today["cash"], today["days_left"])}

    def untrained(today: wl.Today) -> dict[str, Floats]:
        return {"stake": stakes(np.zeros(3), today["cash"], today["days_left"])}

    # Seed 1 is luck that the training has not met.
    result = wl.run(
        "coin-flip", ["optimal", agent, untrained], days=DAYS, seed=1, rank_by="mean_final"
    )
    print(result)
    means = result.summary.set_index("strategy").mean_final
    print(
        "\nOn average:",
        ", ".join(f"{it} ${means[it]:.2f}" for it in ("untrained", "agent", "optimal")),
    )


if __name__ == "__main__":
    main()
