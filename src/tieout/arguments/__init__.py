"""The claims that management makes on a call, and the evidence it gives for them."""
