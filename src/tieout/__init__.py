"""tieout"""
