//! What a student reads, and the first week's commands.
