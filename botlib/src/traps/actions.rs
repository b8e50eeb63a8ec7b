//! The elementary actions. The first argument is always the client.

use fragbox_abi::bots::BotTrap;

use super::{Answer, DONE};
use crate::actions::Actions;
use crate::host::{Arguments, Host};
use crate::library::Library;

impl Library {
    pub(super) fn serve_actions(&mut self, host: &dyn Host, trap: BotTrap, args: &dyn Arguments) -> Answer {
        let input = self.inputs.get_mut(args.int(0) as usize)?;
        let command = |verb: &[u8]| host.client_command(args.int(0), &[verb, &args.text(1)].concat());
        match trap {
            BotTrap::Say => command(b"say "),
            BotTrap::SayTeam => command(b"say_team "),
            BotTrap::Command => command(b""),
            BotTrap::Action => input.actions |= args.word(1),
            BotTrap::Gesture => input.actions |= Actions::GESTURE,
            BotTrap::Talk => input.actions |= Actions::TALK,
            BotTrap::Attack => input.actions |= Actions::ATTACK,
            BotTrap::Use => input.actions |= Actions::USE,
            BotTrap::Respawn => input.actions |= Actions::RESPAWN,
            BotTrap::Crouch => input.actions |= Actions::CROUCH,
            BotTrap::MoveUp => input.actions |= Actions::UP,
            BotTrap::MoveDown => input.actions |= Actions::DOWN,
            BotTrap::MoveForward => input.actions |= Actions::FORWARD,
            BotTrap::MoveBack => input.actions |= Actions::BACK,
            BotTrap::MoveLeft => input.actions |= Actions::LEFT,
            BotTrap::MoveRight => input.actions |= Actions::RIGHT,
            BotTrap::Jump => input.jump(Actions::JUMP),
            BotTrap::DelayedJump => input.jump(Actions::DELAYED_JUMP),
            BotTrap::SelectWeapon => input.weapon = args.int(1),
            BotTrap::Move => input.go(args.read(1), args.float(2)),
            BotTrap::View => input.view_angles = args.read(1),
            BotTrap::ResetInput => input.begin_think(),
            BotTrap::GetInput => {
                input.think_time = args.float(1);
                args.write(2, input);
            }
            _ => {}
        }
        DONE
    }
}
