//! The investment game.
