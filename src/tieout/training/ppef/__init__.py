"""The Prefix Prompt Engineering Framework of Ding et al. (Electronics 13, 1746, 2024) on any T5."""
