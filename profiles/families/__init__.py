"""The families of model: the engine's arrays, bound to the codes of questions and options. `protocol` says how."""
