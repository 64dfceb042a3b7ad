"""What a latent class paper says of a model. The notebook, commands and pages all show this. It needs no site."""
