"""The checks of the chapters' exercises, a module for each chapter. They hold the answers."""
