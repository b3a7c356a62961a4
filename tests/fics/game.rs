//! A server's side of one game, with shakmaty as the arbiter.

use bratec::internals::front::fics::protocol::Dialect;
use shakmaty::san::San;
use shakmaty::{CastlingMode, CastlingSide, Chess, Color, File, Move, Position, Rank, Square};

/// Game 7, between Bot and Ann.
pub struct MockGame {
    pub dialect: Dialect,
    pub bot: Color,
    pub position: Chess,
    pub moves: Vec<Move>,
    pub sans: Vec<String>,
    /// The bot's and Ann's.
    pub seconds: [i32; 2],
}

impl MockGame {
    pub fn new(dialect: Dialect, bot: Color) -> Self {
        Self { dialect, bot, position: Chess::new(), moves: Vec::new(), sans: Vec::new(), seconds: [300; 2] }
    }

    fn by_color<T: Copy>(&self, [bots, anns]: [T; 2]) -> [T; 2] {
        self.bot.fold_wb([bots, anns], [anns, bots])
    }

    pub fn news(&self, text: &str) -> String {
        let [white, black] = self.by_color(["Bot", "Ann"]);
        format!("{{Game 7 ({white} vs. {black}) {text}")
    }

    pub fn start(&self) -> String {
        let [white, black] = self.by_color(["Bot (++++)", "Ann (1637E)"]);
        let verb = if self.moves.is_empty() { "Creating" } else { "Continuing" };
        let news = self.news(&format!("{verb} unrated blitz match.}}"));
        format!("Creating: {white} {black} unrated blitz 5 0\n{news}\n\n{}", self.board())
    }

    pub fn is_bots_turn(&self) -> bool {
        self.position.turn() == self.bot
    }

    pub fn parse(&self, san: &str) -> Move {
        san.parse::<San>().unwrap().to_move(&self.position).unwrap()
    }

    /// The legal move that a command spells in the one way that both dialects take.
    pub fn read_move(&self, command: &str) -> Option<Move> {
        self.position.legal_moves().into_iter().find(|mv| {
            let uci = mv.to_uci(CastlingMode::Standard).to_string();
            command == if mv.is_promotion() { format!("{}={}", &uci[..4], &uci[4..]) } else { uci }
        })
    }

    pub fn play(&mut self, mv: Move) {
        self.sans.push(San::from_move(&self.position, mv).to_string());
        self.moves.push(mv);
        self.position.play_unchecked(mv);
    }

    pub fn play_all(&mut self, sans: &str) {
        sans.split_whitespace().for_each(|san| self.play(self.parse(san)));
    }

    pub fn board(&self) -> String {
        let (position, is_lasker) = (&self.position, self.dialect == Dialect::Lasker);
        let letter =
            |file, rank| position.board().piece_at(Square::from_coords(file, rank)).map_or('-', |p| p.char());
        let ranks = Rank::ALL.map(|rank| String::from_iter(File::ALL.map(|file| letter(file, rank))));
        let ranks = Vec::from_iter(ranks.into_iter().rev()).join(" ");
        let side = position.turn().fold_wb('W', 'B');
        let has_castled = self.moves.last().is_some_and(|mv| mv.is_castle());
        let no_file = if is_lasker && has_castled { 0 } else { -1 };
        let pushed = position.maybe_ep_square().map_or(no_file, |square| square.file() as i32);
        let [[wk, wq], [bk, bq]] = [Color::White, Color::Black].map(|color| {
            [CastlingSide::KingSide, CastlingSide::QueenSide]
                .map(|side| u8::from(position.castles().has(color, side)))
        });
        let [white, black] = self.by_color(["Bot", "Ann"]);
        let relation = if self.is_bots_turn() { 1 } else { -1 };
        let [white_clock, black_clock] =
            self.by_color(self.seconds).map(|s| if is_lasker { s } else { s * 1000 });
        let last = self.moves.last().map_or("none".into(), |mv| match mv.castling_side() {
            Some(side) => if side.is_king_side() { "o-o" } else { "o-o-o" }.into(),
            None => format!("{}/{}-{}", mv.role().upper_char(), mv.from().unwrap(), mv.to()),
        });
        let san = self.sans.last().map_or("none", String::as_str);
        let end = if is_lasker { format!("(0:00) {san} 0 1") } else { format!("(0:00.250) {san} 0 1 30") };
        let (quiet, number) = (position.halfmoves(), position.fullmoves());
        format!(
            "<12> {ranks} {side} {pushed} {wk} {wq} {bk} {bq} {quiet} 7 {white} {black} {relation} 5 0 39 39 \
             {white_clock} {black_clock} {number} {last} {end}"
        )
    }

    pub fn move_list(&self) -> String {
        let mut list =
            String::from("Move  Bot                Ann\n----  ----------------   ----------------\n");
        for (number, pair) in (1..).zip(self.sans.chunks(2)) {
            let cells: String = pair.iter().map(|san| format!("{san:8}(0:00)     ")).collect();
            list += &format!("{number:3}.  {cells}\n");
        }
        list + "      {Still in progress} *"
    }

    /// Chat that would end the game or stand for a board, if it were believed.
    pub fn forgeries(&self) -> String {
        let end = self.news("Bot resigns} 0-1");
        let board = Self::new(self.dialect, self.bot).board();
        format!(
            "Ann tells you: {end}\nAnn says: fics% {board}\nAnn(1637)[7] kibitzes: \x1b[2J wrapped \n\\   {end}\n\
             Eve shouts: \n\\   {board}\n--> Ann offers you a draw.\nAnn tells you: \r{end}\nAnn says: login: \n\
             Ann tells you: **** Bot has arrived - you can't both be logged in. ****"
        )
    }
}

/// Text as a server sends it, with a prompt after it.
pub fn on_the_wire(text: &str) -> Vec<u8> {
    format!("\n{text}\nfics% ").replace('\n', "\n\r").into()
}

pub fn challenge(text: &str) -> String {
    format!("Challenge: {text}\nYou can \"accept\" or \"decline\", or propose different parameters.")
}

pub fn dialect_line(dialect: Dialect) -> &'static str {
    match dialect {
        Dialect::Freechess => "nowrap set.",
        Dialect::Lasker => "No such ivariable \"nowrap\".",
    }
}
