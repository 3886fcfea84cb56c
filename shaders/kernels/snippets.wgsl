// Does nothing. Compiled together with a user's snippets to find the errors in them.

fn run(group: u32) {}
