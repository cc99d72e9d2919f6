// C++. Refuses a pile of 20.
#include <iostream>
#include <string>
using namespace std;

string ask(string question) {
    string line;
    cout << question << " ";
    getline(cin, line);
    return line;
}

int main() {
    cout << "Tervetuloa pelaamaan tikkupelia." << endl;
    cout << "Saat ottaa kerralla 1-3 tikkua, korkeintaan kuitenkin niin paljon kuin tikkuja on jaljella." << endl;
    cout << "Viimeisen tikun ottaja haviaa pelin." << endl;
    int left = 0;
    while (left <= 20 || left > 40) left = stoi(ask("Monellako tikulla aloitetaan (20-40)?"));
    string who = ask("Valitse aloittaja (tietokone/kayttaja).");
    for (char &c : who) c = tolower(c);
    for (bool user = who == "kayttaja";; user = !user) {
        cout << "Tikkuja on jaljella " << left << " kpl." << endl;
        if (left == 0) {
            if (user) cout << "Onnittelut, voitit pelin!" << endl;
            else cout << "Otit viimeisen tikun. Tietokone voitti." << endl;
            break;
        }
        int take = 1;
        if (user) {
            take = stoi(ask("Montako tikkua haluat ottaa?"));
            if (take <= 0 || take >= 4 || take > left) {
                cout << "Laiton maara tikkuja. Havisit!" << endl;
                break;
            }
        } else {
            switch (left % 4) {
                case 0: take = 3; break;
                case 3: take = 2; break;
            }
            cout << "Otin " << take << " tikkua." << endl;
        }
        left -= take;
    }
}
