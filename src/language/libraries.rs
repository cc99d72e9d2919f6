//! The libraries that a student may expect any machine to have, though no language comes with them.

/// By the names under which a program asks for them, a line for each language.
const WELL_KNOWN: &str = "
    numpy pandas scipy matplotlib sympy sklearn seaborn PIL cv2 pygame tkinter _tkinter curses _curses
    requests bs4 yaml dateutil pytz tzdata colorama termcolor rich tabulate prettytable tqdm emoji
    pyfiglet inflect openpyxl networkx flask pytest msvcrt winsound typing_extensions
    readline-sync prompt-sync prompt prompts inquirer chalk colors lodash axios
    org.junit org.apache com.google com.fasterxml org.json javafx lombok edu.princeton
    cs50 conio.h windows.h ncurses.h curses.h readline boost gmp.h SDL2 -lncurses -lreadline -lgmp -lcs50";

/// Whether `missing`, as a complaint names it, is a well-known library or a part of one.
pub fn is_well_known(missing: &str) -> bool {
    let missing = missing.replace('/', ".");
    WELL_KNOWN.split_whitespace().any(|library| {
        missing.strip_prefix(library).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    })
}
