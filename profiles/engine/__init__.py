"""The statistics of EDUFORM, on plain arrays. `arrays` names the dimensions that every module uses."""
