"""The parts of check_applications.py."""
