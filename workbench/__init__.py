"""Skill Workbench: does an Agent Skill still do its job in another AI client?"""
