from .algorithms.base import Algorithm as Algorithm
from .algorithms.gng import GrowingNeuralGas as GrowingNeuralGas
from .algorithms.parameters import Parameter as Parameter
from .algorithms.points import Drift as Drift
from .algorithms.saving import load as load
from .views.export import animate as animate
from .views.export import plot as plot
from .widgets.player import Player as Player
